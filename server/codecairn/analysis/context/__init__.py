"""From the text of a task to the definitions that it is likely to change, with the reasons."""

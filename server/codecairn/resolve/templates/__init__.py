"""Links code to the templates that it renders, and templates to the code that they use."""

"""What an agent client runs at the start of a conversation and after an edit."""

"""The reports of the commands: text, Markdown, JSON, files and pages, and the gate that sets the exit status."""

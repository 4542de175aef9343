"""The layouts of research archives of broadcast news."""

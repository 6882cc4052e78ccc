"""Language models and their text, for the commands that run one."""

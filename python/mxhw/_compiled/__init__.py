"""What reads the folder that `mxhw compile` writes."""

"""Files, frames and databases, each as a relation of text cells."""

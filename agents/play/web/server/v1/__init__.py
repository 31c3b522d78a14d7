"""The routes that only programs use. The page does all of this for itself."""

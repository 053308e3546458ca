"""One reader for each format. Each is a `Sheet`, which yields blocks of columns and leaves their meaning open."""

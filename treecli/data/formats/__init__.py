"""One reader for each format. Each is a `Reader`, which yields blocks of columns and leaves their meaning open."""

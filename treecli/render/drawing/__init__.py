"""A tree as a picture.

`boxes` says what each node shows, with `styles` for the kind of outcome. `scene` sets that text, has `layout` place the
boxes, and gives plain `shapes`, which `svg` and `png` both draw. `dot` leaves the layout to Graphviz.
"""

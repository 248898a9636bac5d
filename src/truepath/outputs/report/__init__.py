"""report.html: one page that opens offline and can be mailed to a co-author.

    plot data → layers and charts → drawings.py → packed text ┐
    tables → numbers.py, methods.py ──────────────────────────┴→ templates/

The words and tables are plain HTML. scripts/ draws the figures on canvases, and only for the animal in view,
so that a page of 500 animals opens about as fast as a page of one.
"""

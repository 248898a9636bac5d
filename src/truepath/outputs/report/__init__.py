"""report.html: one page that opens offline and can be mailed to a co-author.

    sketches → scenes → packed arrays ┐
    tables → readable numbers, prose ─┴→ page.html

The words and tables are plain HTML. The figures are drawn by BokehJS, which is copied into the page from the
bokeh package, and only for the animal in view, so that a page of 500 animals opens as fast as a page of one.
"""

"""Tables, exports, figures and the report."""

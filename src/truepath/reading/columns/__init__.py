"""What a table's columns say of each row: its animal, position, sensor, error and validity."""

"""The ways in. Each one identifies a caller and hands over to `operations.invoke`."""

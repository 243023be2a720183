"""The marks of the lines that a worker sends unasked. No answer begins with one."""

PRINTED = b">"
FAULT = b"!"

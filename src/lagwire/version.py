"""The version, apart from the package's lazy namespace so that any layer can import it."""

VERSION = "0.1.0"

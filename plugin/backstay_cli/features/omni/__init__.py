"""The distiller in any terminal."""

"""The one way to show a result: blocks, their renderers, plots and progress bars."""

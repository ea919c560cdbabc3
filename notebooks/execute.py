"""Execute the notebooks in place, and leave them fit to commit: `make notebooks`."""

import base64
import io
import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from PIL import Image

FOLDER = Path(__file__).parent
WIDGET = "application/vnd.jupyter.widget-view+json"


def execute(path: Path) -> nbformat.NotebookNode:
    notebook = nbformat.read(path, as_version=4)
    NotebookClient(
        notebook,
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
        resources={"metadata": {"path": path.parent}},
    ).execute()
    notebook.metadata.language_info = {"name": "python"}
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = [_shrunk(output) for output in cell.outputs if _lasts(output)]
    return notebook


def _lasts(output: nbformat.NotebookNode) -> bool:
    """A widget dies with its kernel, a finished bar is empty, and compiling happens once."""
    if output.output_type == "stream":
        return not _is_compile_notice(output.text)
    return bool(output.data) and WIDGET not in output.data


def _is_compile_notice(text: str) -> bool:
    return all(line.startswith("Compiling ") for line in text.splitlines())


def _shrunk(output: nbformat.NotebookNode) -> nbformat.NotebookNode:
    if "image/png" in output.get("data", {}):
        image = Image.open(io.BytesIO(base64.b64decode(output.data["image/png"])))
        smaller = io.BytesIO()
        image.convert("RGB").quantize(256).save(smaller, "PNG", optimize=True)
        output.data["image/png"] = base64.b64encode(smaller.getvalue()).decode()
    return output


if __name__ == "__main__":
    for path in [*map(Path, sys.argv[1:])] or sorted(FOLDER.glob("*.ipynb")):
        print(f"Executing {path.name}", file=sys.stderr)
        nbformat.write(execute(path), path)

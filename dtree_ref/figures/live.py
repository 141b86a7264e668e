"""Show a widget so that a notebook with no live kernel shows something else in its place."""

import html

import ipywidgets
from IPython.display import display

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"

# A reopened notebook in JupyterLab prefers a dead widget to anything else in the same output. So
# there are separate outputs (widget, note, perhaps a picture), and these rules show either the
# first or the rest. A viewer that drops the rules has no widgets either, and shows the rest.
_RULES = """<style>
.jp-OutputArea-child:has(+ .jp-OutputArea-child .dtree-still):not(:has(.dtree-live)),
.jp-OutputArea-child:has(.dtree-live) + .jp-OutputArea-child,
.jp-OutputArea-child:has(.dtree-live) + .jp-OutputArea-child + .jp-OutputArea-child:has(img)
{ display: none !important; }
.dtree-live .widget-toggle-button.mod-active { background: var(--jp-brand-color1); color: white; }
</style>"""


def show_live(widget: ipywidgets.DOMWidget, note: str) -> None:
    """The note, and a picture that is displayed next, are seen only where the widget is dead."""
    widget.add_class("dtree-live")
    view = {"version_major": 2, "version_minor": 0, "model_id": widget.model_id}
    display({WIDGET_VIEW: view, "text/plain": ""}, raw=True)
    still = f'{_RULES}<em class="dtree-still">{html.escape(note)}</em>'
    display({"text/html": still, "text/plain": note}, raw=True)

#!/bin/sh
# For the Makefile:  jupyter.sh notebook|lab NOTEBOOK [JUPYTER'S OPTIONS]
#
# Given a notebook's name, Jupyter opens a file in the temporary folder that leads to it, even with
# --no-browser. A browser in a snap, or outside WSL, cannot read that file. So the notebook is made
# the home page, and the browser gets its http address.
program=$1 notebook=$2
shift 2
case $program-$(jupyter "$program" --version) in
lab-*) server=ServerApp pages=LabApp page=/lab/tree ;;
notebook-[56].*) server=NotebookApp pages=NotebookApp page=/notebooks ;;
*) server=ServerApp pages=JupyterNotebookApp page=/notebooks ;;
esac

export JUPYTER_PATH="$PWD/notebooks/jupyter${JUPYTER_PATH:+:$JUPYTER_PATH}"
export JUPYTER_CONFIG_PATH="$PWD/notebooks/jupyter${JUPYTER_CONFIG_PATH:+:$JUPYTER_CONFIG_PATH}"
# Containers and WSL often have no user but root.
exec jupyter "$program" --notebook-dir=. --allow-root "--$server.use_redirect_file=False" \
    "--$pages.default_url=$page/$notebook" "$@"

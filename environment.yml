name: dtree
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - ipywidgets>=8.1
  - joblib>=1.4
  - jupyterlab>=4.4
  - matplotlib-base>=3.9
  - nbgrader>=0.9.5
  - nbval>=0.11
  - numpy>=2.0
  - pandas>=2.2
  - pytest>=8
  - rich>=13
  - scikit-learn>=1.6
  - typer>=0.15
  - pip
  - pip:
      - -e .[dev]

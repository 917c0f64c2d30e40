"""Speed beside peers. As a package, it wins over one of this name that a library installs."""

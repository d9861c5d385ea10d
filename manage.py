#!/usr/bin/env python3
from verdion_site.cli import main

if __name__ == "__main__":
    main()

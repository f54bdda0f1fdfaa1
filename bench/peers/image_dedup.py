"""image_dedup.py phash|cnn FOLDER: the duplicates of each photo by imagededup, as JSON.

The hash has its default distance, and the network the similarity of 0.9 at which its figures were published.
"""

import json
import sys
from importlib import import_module


def main() -> None:
    methods = import_module("imagededup.methods")
    method = methods.PHash(verbose=False) if sys.argv[1] == "phash" else methods.CNN(verbose=False)
    print(json.dumps(method.find_duplicates(image_dir=sys.argv[2])))


if __name__ == "__main__":
    main()

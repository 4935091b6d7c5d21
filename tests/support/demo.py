"""`make demo`: serve the sample site on loopback and mirror it."""

import sys

from main import main
from tests.support.cli import SAMPLE_SITE
from tests.support.server import serving

# Fixed, so that a second demo resumes the first one's mirror.
PORT = 8765

if __name__ == "__main__":
    with serving(SAMPLE_SITE, port=PORT) as site:
        sys.exit(main([site.url, "--dir", "demo", *sys.argv[1:]]))

"""The parts of scripts/compare-packages and scripts/compare-checktestdata."""

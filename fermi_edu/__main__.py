import sys

if __name__ == "__main__":
    # `python -m` looks in the current folder first, where a learner's own random.py would hide Python's.
    if not sys.flags.safe_path:
        del sys.path[0]

    from fermi_edu.cli.main import main

    main()

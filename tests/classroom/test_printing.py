from fermi_edu.cli.console import print_list


def test_a_file_name_cannot_steer_the_terminal(capsys):
    print_list("Left out", ["Zoë\x1b[2J.ipynb"])
    assert "  Zoë?[2J.ipynb\n" in capsys.readouterr().out

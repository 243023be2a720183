import click


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion(context: click.Context, shell: str) -> None:
    """Print the script that makes a shell complete commands and options."""
    from click.shell_completion import shell_complete

    root = context.find_root().command
    shell_complete(root, {}, "corewars", "_COREWARS_COMPLETE", f"{shell}_source")

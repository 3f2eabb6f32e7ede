//! The layout of `--help`: examples and the usual options first, and the rest in groups.

use clap::{Arg, ArgAction, Command};
use itertools::Itertools;

/// Every subcommand that is not named here is listed under "Also".
const COMMAND_GROUPS: [(&str, &str); 4] = [
    ("To begin", "setup doctor"),
    ("For a video that looks wrong", "check lint watch play diagnose clip"),
    ("For a driver or a compiler", "run list pack merge deqp"),
    ("For results", "compare bisect repro report"),
];

/// The options that most users of a subcommand need. One that is not named here has too few to be worth grouping.
const USUAL_OPTIONS: [(&str, &str); 9] = [
    ("run", "suite include-tests device baseline out verbose"),
    ("check", "ycbcr planes with set frame out"),
    ("lint", "ycbcr with deny out"),
    ("watch", "stream run-on keep-pictures out"),
    ("play", "shot include-tests list out"),
    ("diagnose", "frame good rect out"),
    ("repro", "out verify device"),
    ("bisect", "compilers drivers find fault"),
    ("deqp", "suite device deny timeout"),
];

/// Every other option that is not named here is listed under "More".
const OPTION_GROUPS: [(&str, &str); 7] = [
    ("Shader", "language stage entry flags compiler layout vertex vertex-entry vertex-flags"),
    ("What it should draw", "output upload stream visible target transfer unmanaged"),
    ("Frame", "format size pattern frame index time coded-size stride crop alignment codec"),
    ("Sampler", "model range siting filter chroma-filter explicit swap-chroma"),
    ("Device", "device driver shim validation renderer-check version-check run-on no-mesa"),
    ("Output", "images message-format sarif json save-case force"),
    (
        "In CI",
        "deny baseline skips flakes pin-skips fraction fraction-start resume max-fails allow-empty allow-missing-compilers",
    ),
];

const TEMPLATE: &str = "{about}\n\n{usage-heading} {usage}{after-help}\n\n{all-args}\n";

pub fn arranged(root: Command) -> Command {
    let template = format!("{{about}}\n\n{{usage-heading}} {{usage}}{{after-help}}\n{}", command_list(&root));
    // The long form of the help says no more, and takes three times the lines.
    let help = Arg::new("help").short('h').long("help").action(ArgAction::HelpShort).hide(true);
    let arrange = |command| with_groups(command).help_template(TEMPLATE).disable_help_flag(true).arg(help.clone());
    root.help_template(template).mut_subcommands(arrange)
}

/// The group that has `name` and its place there, or else a place after them all.
fn place(groups: &[(&'static str, &str)], name: &str, otherwise: &'static str) -> (usize, usize, &'static str) {
    let mut numbered = groups.iter().enumerate();
    let found =
        numbered.find_map(|(at, (title, names))| Some((at, names.split(' ').position(|it| it == name)?, *title)));
    found.unwrap_or((groups.len(), 0, otherwise))
}

fn command_list(root: &Command) -> String {
    let shown = root.get_subcommands().filter(|command| !command.is_hide_set());
    let placed = shown.map(|command| (place(&COMMAND_GROUPS, command.get_name(), "Also"), command));
    let (header, literal) = (root.get_styles().get_header(), root.get_styles().get_literal());
    let groups = placed.sorted_by_key(|(place, _)| *place).chunk_by(|((.., title), _)| *title);
    let lists = groups.into_iter().map(|(title, commands)| {
        let mut lines = commands.map(|(_, command)| {
            format!("  {literal}{:13}{literal:#}{}", command.get_name(), command.get_about().unwrap_or_default())
        });
        format!("\n{header}{title}:{header:#}\n{}\n", lines.join("\n"))
    });
    lists.collect::<String>() + &format!("\n{header}Options:{header:#}\n{{options}}")
}

fn with_groups(command: Command) -> Command {
    let Some((_, usual)) = USUAL_OPTIONS.iter().find(|(name, _)| *name == command.get_name()) else { return command };
    // In `lint`, `--format` is that of the messages and not of a frame.
    let is_lint = command.get_name() == "lint";
    let groups = [&[("", *usual)], &OPTION_GROUPS[..]].concat();
    let placed = command.get_arguments().filter_map(|option| {
        let name = option.get_long().map(|name| if is_lint && name == "format" { "message-format" } else { name })?;
        Some((place(&groups, name, "More"), option.get_id().clone()))
    });
    // A changed option moves to the end, and clap lists the groups in the order of their options.
    placed.sorted().collect_vec().into_iter().enumerate().fold(command, |command, (order, ((.., title), id))| {
        command.mut_arg(id, |option| option.help_heading(Some(title).filter(|it| !it.is_empty())).display_order(order))
    })
}

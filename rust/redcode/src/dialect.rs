//! What each dialect accepts, and what it fills in.

use crate::assembly::Assembly;
use crate::token::{Kind, Place, Token};
use crate::{Dialect, Instruction, Mode, Modifier, Opcode, Settings};

impl Dialect {
    /// What the core holds before the warriors are loaded.
    pub const fn empty_cell(self) -> Instruction {
        let mode = match self {
            Self::Cw88Lite => Mode::Immediate,
            Self::Icws88 | Self::Icws94 => Mode::Direct,
        };
        let (opcode, modifier) = (Opcode::Dat, Modifier::F);
        Instruction { opcode, modifier, a_mode: mode, a: 0, b_mode: mode, b: 0 }
    }

    pub(crate) fn default_modifier(self, opcode: Opcode, a_mode: Mode, b_mode: Mode) -> Modifier {
        use Opcode::*;
        match opcode {
            Dat | Nop => Modifier::F,
            Jmp | Jmz | Jmn | Djn | Spl => Modifier::B,
            _ if a_mode == Mode::Immediate => Modifier::AB,
            Slt | Ldp | Stp => Modifier::B,
            _ if b_mode == Mode::Immediate && self != Self::Cw88Lite => Modifier::B,
            Mov | Cmp | Seq | Sne => Modifier::I,
            Add | Sub | Mul | Div | Mod => Modifier::F,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Cw88Lite => "CW88-LITE",
            Self::Icws88 => "ICWS'88",
            Self::Icws94 => "ICWS'94",
        }
    }

    fn has(self, since: Since) -> bool {
        match self {
            Self::Cw88Lite => since == Since::Lite,
            Self::Icws88 => matches!(since, Since::Lite | Since::Icws88),
            Self::Icws94 => true,
        }
    }
}

/// The smallest language that has some piece of syntax.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Since {
    Lite,
    Icws88,
    Icws94,
    PSpace,
}

impl Since {
    fn opcode(opcode: Opcode) -> Self {
        use Opcode::*;
        match opcode {
            Dat | Mov | Add | Sub | Jmp | Jmz | Jmn | Djn | Cmp | Spl => Self::Lite,
            Slt => Self::Icws88,
            Mul | Div | Mod | Seq | Sne | Nop => Self::Icws94,
            Ldp | Stp => Self::PSpace,
        }
    }

    fn mode(mode: Mode) -> Self {
        match mode {
            Mode::Immediate | Mode::Direct | Mode::BIndirect | Mode::BPredecrement => Self::Lite,
            _ => Self::Icws94,
        }
    }

    /// The smallest preset that accepts it, and a clause that names them all.
    fn presets(self) -> (&'static str, &'static str) {
        match self {
            Self::Lite | Self::Icws88 => ("88", "the rulesets 88, 94nop and 94 accept it"),
            Self::Icws94 => ("94nop", "the rulesets 94nop and 94 accept it"),
            Self::PSpace => ("94", "the ruleset 94 accepts it"),
        }
    }
}

/// The opcodes that these settings accept, as a list for a message.
pub(crate) fn opcode_list(settings: &Settings) -> String {
    let accepted = Opcode::ALL.into_iter().filter(|&opcode| accepts_opcode(settings, opcode));
    accepted.map(Opcode::as_str).collect::<Vec<_>>().join(" ")
}

fn accepts_opcode(settings: &Settings, opcode: Opcode) -> bool {
    settings.dialect.has(Since::opcode(opcode)) && !settings.banned_opcodes.contains(&opcode)
}

fn accepts_mode(settings: &Settings, mode: Mode) -> bool {
    settings.dialect.has(Since::mode(mode)) && !settings.banned_modes.contains(&mode)
}

/// If ICWS'88 forbids this operand: which one it is, and what to write instead.
fn icws88_objection(
    opcode: Opcode,
    is_a: bool,
    mode: Mode,
) -> Option<(&'static str, &'static str)> {
    use Opcode::*;
    match (opcode, mode) {
        (Dat, Mode::Immediate | Mode::BPredecrement) => None,
        (Dat, _) => Some(("an", "write \"#\" or \"<\" before it")),
        (Jmp | Jmz | Jmn | Djn | Spl, Mode::Immediate) if is_a => Some(("the A", "use $, @ or <")),
        (Mov | Add | Sub | Cmp, Mode::Immediate) if !is_a => Some(("the B", "use $, @ or <")),
        _ => None,
    }
}

impl Settings {
    /// Whether some source could assemble to this instruction.
    pub fn accepts(
        &self,
        Instruction { opcode, modifier, a_mode, b_mode, .. }: Instruction,
    ) -> bool {
        let operand = |is_a, mode| {
            accepts_mode(self, mode)
                && (self.dialect != Dialect::Icws88
                    || icws88_objection(opcode, is_a, mode).is_none())
        };
        accepts_opcode(self, opcode)
            && operand(true, a_mode)
            && operand(false, b_mode)
            && (self.dialect == Dialect::Icws94
                || modifier == self.dialect.default_modifier(opcode, a_mode, b_mode))
    }
}

impl Assembly<'_> {
    /// Reports syntax that the dialect lacks or, if it has it, that the rules ban.
    pub fn refuse(&mut self, what: &str, since: Since, place: Place, instead: &str) {
        let dialect = self.settings.dialect;
        let code = if dialect.has(since) { "banned" } else { "not_in_dialect" };
        self.report.error(code, place, || {
            let (preset, clause) = since.presets();
            let message = match dialect.has(since) {
                true => format!("{what} is banned by these rules; {clause}"),
                false => format!("{what} is not in {}; {clause}", dialect.name()),
            };
            (message, format!("{instead}, or use the ruleset {preset}"))
        });
    }

    pub fn check_opcode(&mut self, opcode: Opcode, place: Place) -> bool {
        let accepted = accepts_opcode(self.settings, opcode);
        if !accepted {
            let instead = format!("use one of {}", opcode_list(self.settings));
            self.refuse(opcode.as_str(), Since::opcode(opcode), place, &instead);
        }
        accepted
    }

    pub fn check_mode(&mut self, mode: Mode, place: Place) -> bool {
        let accepted = accepts_mode(self.settings, mode);
        if !accepted {
            let modes = Mode::ALL.into_iter().filter(|&mode| accepts_mode(self.settings, mode));
            let instead =
                format!("use one of {}", modes.map(Mode::as_str).collect::<Vec<_>>().join(" "));
            self.refuse(&format!("the mode \"{mode}\""), Since::mode(mode), place, &instead);
        }
        accepted
    }

    /// ICWS'88 allows only some modes with each opcode.
    pub fn check_88_operand(&mut self, opcode: Opcode, is_a: bool, mode: Mode, place: Place) {
        let Some((field, instead)) = icws88_objection(opcode, is_a, mode) else { return };
        let what = format!("the mode \"{mode}\" on {field} operand of {opcode}");
        self.refuse(&what, Since::Icws94, place, instead);
    }

    /// CW88-LITE has only `+ - * /` and brackets.
    pub fn check_lite_expression(&mut self, text: &[Token]) -> Option<()> {
        let found = text.iter().find_map(|token| match token.kind {
            Kind::Sign(sign @ ('%' | '<' | '>' | '=' | '!' | '&' | '|')) => {
                Some((sign, token.place))
            }
            _ => None,
        });
        let Some((sign, place)) = found else { return Some(()) };
        self.refuse(&format!("the operator \"{sign}\""), Since::Icws88, place, "use only + - * /");
        None
    }
}

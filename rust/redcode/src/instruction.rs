//! The parts of a Redcode instruction, and how they are spelled.

use std::fmt;

/// Defines an enum whose variants have one spelling each and a stable index.
macro_rules! spelled {
    ($(#[$doc:meta])* $name:ident { $($variant:ident = $text:literal,)+ }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[repr(u8)]
        pub enum $name {
            $($variant,)+
        }

        impl $name {
            /// Every variant, so that `ALL[x as usize] == x`.
            pub const ALL: [Self; [$($text),+].len()] = [$(Self::$variant),+];

            pub const fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $text,)+
                }
            }

            /// Reads a spelling in any case.
            pub fn parse(text: &str) -> Option<Self> {
                Self::ALL.into_iter().find(|item| item.as_str().eq_ignore_ascii_case(text))
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(self.as_str())
            }
        }
    };
}

spelled! {
    /// What an instruction does. `CMP` and `SEQ` act alike, but `SEQ.I` tells them apart.
    Opcode {
        Dat = "DAT",
        Mov = "MOV",
        Add = "ADD",
        Sub = "SUB",
        Mul = "MUL",
        Div = "DIV",
        Mod = "MOD",
        Jmp = "JMP",
        Jmz = "JMZ",
        Jmn = "JMN",
        Djn = "DJN",
        Spl = "SPL",
        Slt = "SLT",
        Cmp = "CMP",
        Seq = "SEQ",
        Sne = "SNE",
        Nop = "NOP",
        Ldp = "LDP",
        Stp = "STP",
    }
}

impl Opcode {
    /// Whether a process can die of it.
    pub const fn can_kill(self) -> bool {
        matches!(self, Self::Dat | Self::Div | Self::Mod)
    }
}

spelled! {
    /// Which fields an instruction reads and writes.
    Modifier {
        A = "A",
        B = "B",
        AB = "AB",
        BA = "BA",
        F = "F",
        X = "X",
        I = "I",
    }
}

spelled! {
    /// How an operand finds its cell.
    Mode {
        Immediate = "#",
        Direct = "$",
        AIndirect = "*",
        BIndirect = "@",
        APredecrement = "{",
        BPredecrement = "<",
        APostincrement = "}",
        BPostincrement = ">",
    }
}

/// One cell of the core. Fields are already reduced modulo the core size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Instruction {
    pub opcode: Opcode,
    pub modifier: Modifier,
    pub a_mode: Mode,
    pub a: u16,
    pub b_mode: Mode,
    pub b: u16,
}

impl fmt::Display for Instruction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { opcode, modifier, a_mode, a, b_mode, b } = self;
        write!(f, "{opcode}.{modifier} {a_mode}{a}, {b_mode}{b}")
    }
}

use corewars_mars as mars;
use corewars_redcode::{Dialect, Mode, Opcode, Settings};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

/// `corewars.Rules`, converted once for the engine and the assembler.
#[pyclass(frozen, module = "corewars._core")]
pub struct Rules {
    pub engine: mars::Rules,
    pub assembler: Settings,
}

#[pymethods]
impl Rules {
    #[new]
    fn new(rules: &Bound<PyAny>) -> PyResult<Self> {
        let number = |name| rules.getattr(name)?.extract::<u32>();
        let core_size = number("core_size")?;
        let limit = |name| rules.getattr(name)?.extract::<Option<u32>>();
        let engine = mars::Rules {
            dialect: parse(&rules.getattr("dialect")?, "dialect", dialect)?,
            core_size,
            max_cycles: number("max_cycles")?,
            max_processes: number("max_processes")?,
            min_separation: number("min_separation")?,
            pspace_size: number("pspace_size")?,
            read_limit: limit("read_limit")?.unwrap_or(core_size),
            write_limit: limit("write_limit")?.unwrap_or(core_size),
        };
        if !engine.is_valid() {
            return Err(PyValueError::new_err("a setting is out of range"));
        }
        let assembler = Settings {
            dialect: engine.dialect,
            core_size,
            max_cycles: engine.max_cycles,
            max_processes: engine.max_processes,
            max_length: number("max_length")?,
            min_separation: engine.min_separation,
            pspace_size: engine.pspace_size,
            rounds: 1,
            warriors: 2,
            banned_opcodes: parse_each(&rules.getattr("banned_opcodes")?, "opcode", Opcode::parse)?,
            banned_modes: parse_each(&rules.getattr("banned_modes")?, "mode", Mode::parse)?,
        };
        Ok(Self { engine, assembler })
    }
}

fn dialect(name: &str) -> Option<Dialect> {
    match name {
        "cw88lite" => Some(Dialect::Cw88Lite),
        "icws88" => Some(Dialect::Icws88),
        "icws94" => Some(Dialect::Icws94),
        _ => None,
    }
}

pub fn parse<T>(text: &Bound<PyAny>, what: &str, read: fn(&str) -> Option<T>) -> PyResult<T> {
    let known = text.extract().ok().and_then(read);
    known.ok_or_else(|| PyValueError::new_err(format!("unknown {what} {text:?}")))
}

fn parse_each<T>(
    texts: &Bound<PyAny>,
    what: &str,
    read: fn(&str) -> Option<T>,
) -> PyResult<Vec<T>> {
    texts.try_iter()?.map(|text| parse(&text?, what, read)).collect()
}

pub mod random;
pub mod reference;

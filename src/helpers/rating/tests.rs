mod band;
mod conduct;
#[cfg(feature = "advise")]
mod opinion;

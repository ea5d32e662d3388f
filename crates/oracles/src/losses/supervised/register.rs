//! Turns the table of losses into [`LossKind`](super::LossKind), and a `match` for each method.

/// Each line is `file::Variant => "formula"`, with `(name: f64)` after a variant that has a
/// parameter.
macro_rules! register {
    ($($file:ident::$kind:ident $(($parameter:ident: $type:ty))? => $formula:literal,)*) => {
        $(mod $file;)*

        const DEFINITIONS: &[Definition] = &[$($file::DEFINITION),*];

        /// Which [`Loss`] it is, as a function of the prediction `p` and the label `y`.
        ///
        /// ```
        /// use regretless_oracles::{Loss, LossKind};
        ///
        /// assert_eq!(Loss::huber(1.5)?.kind(), LossKind::Huber(1.5));
        /// # Ok::<(), regretless_oracles::Error>(())
        /// ```
        #[derive(Clone, Copy, Debug, PartialEq)]
        #[non_exhaustive]
        pub enum LossKind {
            $(#[doc = $formula] $kind $(($type))?,)*
        }

        impl LossKind {
            #[inline]
            fn definition(self) -> &'static Definition {
                match self {
                    $(Self::$kind { .. } => &$file::DEFINITION,)*
                }
            }

            fn parameter(self) -> Option<f64> {
                match self {
                    $(Self::$kind $(($parameter))? => None$(.or(Some($parameter)))?,)*
                }
            }

            #[inline]
            fn value(self, target: Target, prediction: f64) -> f64 {
                match self {
                    $(Self::$kind $(($parameter))? => {
                        $file::at(target $(, $parameter)?).value(prediction)
                    })*
                }
            }

            #[inline]
            fn slope(self, target: Target, prediction: f64) -> f64 {
                match self {
                    $(Self::$kind $(($parameter))? => {
                        $file::at(target $(, $parameter)?).slope(prediction)
                    })*
                }
            }

            #[inline]
            fn slopes(self, target: Target, prediction: f64) -> (f64, f64) {
                match self {
                    $(Self::$kind $(($parameter))? => {
                        $file::at(target $(, $parameter)?).slopes(prediction)
                    })*
                }
            }

            #[inline]
            fn curvature(self, target: Target, prediction: f64) -> f64 {
                match self {
                    $(Self::$kind $(($parameter))? => {
                        $file::at(target $(, $parameter)?).curvature(prediction)
                    })*
                }
            }

            #[inline]
            fn divergence(self, target: Target, to: f64, from: f64) -> f64 {
                match self {
                    $(Self::$kind $(($parameter))? => {
                        $file::at(target $(, $parameter)?).divergence(to, from)
                    })*
                }
            }

            #[inline]
            fn implicit_slope(self, target: Target, prediction: f64, reach: f64) -> Result<f64> {
                match self {
                    $(Self::$kind $(($parameter))? => {
                        $file::at(target $(, $parameter)?).implicit_slope(prediction, reach)
                    })*
                }
            }
        }
    };
}
pub(super) use register;

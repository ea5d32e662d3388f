//! From the list of reductions to the code that builds, runs and merges a stack of them.

/// Declares each `module::Type`, and `Layer`, which is any one of them.
macro_rules! reductions {
    ($($module:ident::$kind:ident,)*) => {
        $(
            pub(crate) mod $module;
            pub(crate) use self::$module::$kind;

            impl Kind for $kind {
                fn of(layer: &Layer) -> Option<&Self> {
                    if let Layer::$kind(own) = layer { Some(own) } else { None }
                }

                fn of_mut(layer: &mut Layer) -> Option<&mut Self> {
                    if let Layer::$kind(own) = layer { Some(own) } else { None }
                }
            }

            impl From<$kind> for Layer {
                fn from(own: $kind) -> Self {
                    Self::$kind(own)
                }
            }
        )*

        #[derive(Clone, Debug, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub(crate) enum Layer {
            $($kind($kind),)*
        }

        /// A stack that has seen no row.
        pub(crate) fn build(design: &Design<'_>) -> Result<Stack> {
            let mut stack = Stack::new();
            $(if let Some(own) = $kind::new(design, &mut stack)? { stack.push(own.into()) })*
            Ok(stack)
        }

        /// The stack that stands for those of all `parts`.
        pub(crate) fn merge(parts: &Parts<'_>) -> Result<Stack> {
            let mut stack = Stack::new();
            $(if let Some(own) = $kind::merge(parts, &mut stack)? { stack.push(own.into()) })*
            Ok(stack)
        }

        /// `stack`, once the `former` settings have become the design's.
        pub(crate) fn revise(stack: Stack, former: &Settings, design: &Design<'_>) -> Result<Stack> {
            let (mut old, mut new) = (stack.into_iter().peekable(), Stack::new());
            $(
                let own = match old.next_if(|it| $kind::of(it).is_some()) {
                    Some(Layer::$kind(own)) => Some(own),
                    _ => None,
                };
                new.extend($kind::revise(own, former, design)?.map(Layer::from));
            )*
            Ok(new)
        }

        impl Layers for [Layer] {
            fn predict(&self, block: Block<'_>, answers: &mut Answers) -> Result<()> {
                match self.split_last().expect("a stack has a base") {
                    $((Layer::$kind(own), inner) => own.predict(inner, block, answers),)*
                }
            }

            fn learn(&mut self, block: Block<'_>, answers: &mut Answers) -> Result<()> {
                match self.split_last_mut().expect("a stack has a base") {
                    $((Layer::$kind(own), inner) => own.learn(inner, block, answers),)*
                }
            }

            fn frozen(&self, classes: &[String]) -> Stack {
                let mut frozen = Stack::new();
                for layer in self {
                    match layer {
                        $(Layer::$kind(own) => own.freeze(&mut frozen, classes),)*
                    }
                }
                frozen
            }

            fn repeat_all(&mut self, times: u32) {
                for layer in self {
                    match layer {
                        $(Layer::$kind(own) => own.repeat(times),)*
                    }
                }
            }

            fn note_blanks_in_all(&mut self, features: &[u32], rows: usize) {
                for layer in self {
                    match layer {
                        $(Layer::$kind(own) => own.note_blanks(features, rows),)*
                    }
                }
            }

            fn centre_in_all(&mut self, feature: u32, numbers: &[f64]) -> Result<()> {
                self.iter_mut().try_for_each(|layer| match layer {
                    $(Layer::$kind(own) => own.centre(feature, numbers),)*
                })
            }

            fn are_valid(&self, context: &Context<'_>) -> bool {
                let mut count = 0;
                $(
                    let own = self.get(count).and_then($kind::of);
                    if !$kind::is_valid(own, &self[..count], context) {
                        return false;
                    }
                    count += usize::from(own.is_some());
                )*
                let is_base = |it: &Layer| matches!(it, Layer::Scalar(_) | Layer::Softmax(_) | Layer::PerClass(_));
                count == self.len() && self.first().is_some_and(is_base) && !self[1..].iter().any(is_base)
            }

            #[inline]
            fn find<R: Kind>(&self) -> Option<&R> {
                self.iter().find_map(R::of)
            }

            fn find_mut<R: Kind>(&mut self) -> Option<&mut R> {
                self.iter_mut().find_map(R::of_mut)
            }
        }
    };
}

pub(super) use reductions;

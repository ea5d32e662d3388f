//! Every public path of the release still resolves, wherever its item is defined today.
//!
//! Each module of the facade is a whole crate, so these are the paths of the single crates too.

#![allow(unused_imports, reason = "an import that resolves is the test")]

mod algorithms {
    use regretless::algorithms::{
        AdaHedgeSchedule, Averaged, Averaging, Budgeted, Charge, DiagonalSchedule, Engine, Error,
        Feedback, FixedShare, Form, Growing, Hints, Learner, MatrixSchedule, Mixture,
        NewtonSchedule, Outcome, Rate, Result, Round, RowLearner, ScalarSchedule, Schedule,
        SparseLearner, SparseSchedule, StepSize, Tuned,
        methods::{
            ada_delay, ada_hedge, adagrad, adagrad_norm, dual_averaging, exponentiated_gradient,
            follow_the_leader, ftrl_proximal, full_matrix_adagrad, gradient_descent, hedge,
            kernel_descent, online_newton, p_norm, preconditioned_descent, recursive_least_squares,
            strongly_convex_descent,
        },
    };
}

mod analysis {
    use regretless::analysis::{
        Assumption, Bound, Certificate, Certified, Comparator, Error, Evaluation, Hindsight,
        Ledger, PowerLaw, QuadraticRegularizer, Result, Solution, StoppingRule, Summary, Terms,
        Theorem, Violation,
        advisor::{
            Advice, Advisable, AdvisedLearner, Choice, Family, Geometry, GradientSample, Gradients,
            Method, Regime, advise, advise_adaptive, choose_adaptive,
        },
        repeat,
    };
}

mod data {
    use regretless::data::{
        Batch, Error, Example, Format, Labels, Layout, Mode, Options, Reader, Schema, Source,
        Table,
        limits::{BITS, COLUMNS, CROSSED_FEATURES, FEATURES, LINE_BYTES, MAGNITUDE},
    };
}

mod divergences {
    use regretless::divergences::{
        Closures, Diagonal, ElasticNet, Entropy, Error, Euclidean, FullMatrix, Function,
        GroupLasso, L1Only, L1Penalty, L2Only, L2Penalty, LinearLoss, Minimize, MirrorPoint,
        NoPenalty, Penalty, Regularizer, Result, ScalarLoss, Scaled, Shifted, SignedEntropy,
        SquaredNorm, Step, Sum,
    };
}

mod geometry {
    use regretless::geometry::{
        AnySet, Bounded, BoxSet, CappedSimplex, ConvexSet, Error, Expansion, GaussianKernel,
        GroupNorm, HalfSpace, Intersection, Kernel, L1Ball, L2Ball, LpBall, LpNorm, MatrixMetric,
        Norm, PolynomialKernel, Product, QuadraticHull, Radial, Result, Row, Shape, Simplex,
        SparseVector, SquareRoot, Vector, Whole,
    };
}

mod models {
    use regretless::models::{
        AutoLearner, Constraint, Error, Fit, Input, Intercept, Method, Model, OutputFile,
        Predictions, Regret, Result, Score, Settings, TracePoint, Training, fit,
    };
}

mod oracles {
    use regretless::oracles::{
        Adversary, Dataset, Delayed, Drifting, Epochs, Error, EuclideanTrap, Exact, Labelled,
        Linear, LinearStream, LogWealth, Loss, LossKind, Mean, MiniBatch, Noisy, NonConvexSum,
        Oblivious, Oracle, Preconditioner, Problem, Quadratic, RandomSigns, RectangleSigns, Result,
        Sample, Sampled, Scripted, Stochastic,
    };
}

mod prelude {
    use regretless::prelude::{
        Bounded, BoxSet, Certified, ConvexSet, Gradients, L1Ball, L2Ball, Learner, Ledger, LpBall,
        Oracle, RowLearner, Simplex, Tuned, Whole, advise, methods,
    };
}

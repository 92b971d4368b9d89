//! Conjugate transposes, and the routines that take a triangle or two vectors.

use crate::reference::{NAN, Number, Placed, factor, number, size};
use crate::{each_scalar, start};
use anywarp::{Device, ErrorKind::InvalidArgument, Stream};
use anywarp_linalg::{Diagonal, Linalg, Scalar, Triangle, adjoint};
use anywarp_suite::{Outcome, Suite, assert_fails, device_tests};
use fastrand::Rng;
use num_complex::Complex64 as Z;

const ROUNDS: usize = 100;

pub fn add(suite: &mut Suite) {
    device_tests!(suite; products_take_adjoints, outer_products_agree, squares_agree, triangles_multiply_and_divide);
}

pub fn triangle(random: &mut Rng) -> Triangle {
    [Triangle::Lower, Triangle::Upper][random.usize(..2)]
}

pub fn is_in(triangle: Triangle, row: usize, column: usize) -> bool {
    row == column || (row > column) == (triangle == Triangle::Lower)
}

fn products_take_adjoints(device: &Device) -> Outcome {
    fn check<T: Scalar + Number>((linalg, stream): &(Linalg, Stream)) -> Outcome {
        let random = &mut Rng::with_seed(1);
        for _ in 0..ROUNDS {
            let ([m, n, k], [alpha, beta]) =
                ([(); 3].map(|()| size(random)), [factor::<T>(random), factor(random)]);
            let (a, b) = (
                Placed::<T>::random(stream, random, &[k, m])?,
                Placed::<T>::random(stream, random, &[2, n, k])?,
            );
            let (x, factors) =
                (Placed::<T>::random(stream, random, &[k])?, [alpha.wide(), beta.wide()]);
            let mut c = Placed::output(stream, random, &[2, m, n], beta.wide())?;
            linalg.gemm_batched(
                stream,
                alpha,
                adjoint(a.view()),
                adjoint(b.view()),
                beta,
                c.view_mut(),
            )?;
            c.expect(stream, factors, k, |i| {
                (0..k).map(|l| (a.at(&[l, i[1]]) * b.at(&[i[0], i[2], l])).conj()).sum()
            })?;
            let mut gram = Placed::output(stream, random, &[m, m], beta.wide())?;
            linalg.gemm(
                stream,
                alpha,
                adjoint(a.view()),
                adjoint(adjoint(a.view())),
                beta,
                gram.view_mut(),
            )?;
            gram.expect(stream, factors, k, |i| {
                (0..k).map(|l| a.at(&[l, i[0]]).conj() * a.at(&[l, i[1]])).sum()
            })?;
            let mut y = Placed::output(stream, random, &[m], beta.wide())?;
            linalg.gemv(stream, alpha, adjoint(a.view()), x.view(), beta, y.view_mut())?;
            y.expect(stream, factors, k, |i| {
                (0..k).map(|l| a.at(&[l, i[0]]).conj() * x.at(&[l])).sum()
            })?;
            assert_fails(linalg.nrm2(stream, adjoint(x.view())), InvalidArgument, &["no adjoint"]);
        }
        Ok(())
    }
    each_scalar!(check(&start(device)?))
}

fn outer_products_agree(device: &Device) -> Outcome {
    fn check<T: Scalar + Number>((linalg, stream): &(Linalg, Stream)) -> Outcome {
        let random = &mut Rng::with_seed(2);
        for _ in 0..ROUNDS {
            let ([m, n], alpha, is_conjugated) =
                ([size(random), size(random)], factor::<T>(random), random.bool());
            let (x, y) = (
                Placed::<T>::random(stream, random, &[m])?,
                Placed::<T>::random(stream, random, &[n])?,
            );
            let mut a = Placed::<T>::random(stream, random, &[m, n])?;
            match is_conjugated {
                true => linalg.gerc(stream, alpha, x.view(), y.view(), a.view_mut())?,
                false => linalg.ger(stream, alpha, x.view(), y.view(), a.view_mut())?,
            };
            let right = |at| if is_conjugated { y.at(&[at]).conj() } else { y.at(&[at]) };
            a.expect(stream, [alpha.wide(), Z::ONE], 1, |i| x.at(&i[..1]) * right(i[1]))?;
        }
        Ok(())
    }
    each_scalar!(check(&start(device)?))
}

fn squares_agree(device: &Device) -> Outcome {
    fn check<T: Scalar<Real: Number> + Number>((linalg, stream): &(Linalg, Stream)) -> Outcome {
        let random = &mut Rng::with_seed(3);
        for round in 0..2 * ROUNDS {
            // Some are large enough for the CPU to split them.
            let n = if round % 16 == 0 { random.usize(129..150) } else { size(random) };
            let (k, triangle, [is_hermitian, is_adjoint]) =
                (size(random), triangle(random), [random.bool(), random.bool()]);
            let factors = [(); 2]
                .map(|()| factor::<T>(random).wide())
                .map(|z| if is_hermitian { z.re.into() } else { z });
            let ([alpha, beta], mut values) = (factors, random.fork());
            // What a factor of zero multiplies is NaN.
            let mut unless_zero =
                |factor: Z| if factor == Z::ZERO { T::of(NAN) } else { number(&mut values) };
            let a = Placed::<T>::with(
                stream,
                random,
                &if is_adjoint { [k, n] } else { [n, k] },
                |_| unless_zero(alpha),
            )?;
            let mut c = Placed::<T>::with(stream, random, &[n, n], |i| match unless_zero(beta) {
                _ if !is_in(triangle, i[0], i[1]) => T::of(7.0.into()),
                value if is_hermitian && i[0] == i[1] => T::of(value.wide().re.into()),
                value => value,
            })?;
            macro_rules! with {
                ($a:expr) => {
                    match is_hermitian {
                        true => linalg.herk(
                            stream,
                            Number::of(alpha),
                            $a,
                            Number::of(beta),
                            c.view_mut(),
                            triangle,
                        ),
                        false => linalg.syrk(
                            stream,
                            T::of(alpha),
                            $a,
                            T::of(beta),
                            c.view_mut(),
                            triangle,
                        ),
                    }
                };
            }
            if is_adjoint { with!(adjoint(a.view())) } else { with!(a.view()) }?;
            let left = |i, l| if is_adjoint { a.at(&[l, i]).conj() } else { a.at(&[i, l]) };
            let right = |i, l| if is_hermitian { left(i, l).conj() } else { left(i, l) };
            let times =
                |factor: Z, value: Z| if factor == Z::ZERO { factor } else { factor * value };
            c.expect(stream, [Z::ONE, Z::ZERO], k, |i| match is_in(triangle, i[0], i[1]) {
                true => {
                    times(alpha, (0..k).map(|l| left(i[0], l) * right(i[1], l)).sum())
                        + times(beta, c.at(i))
                }
                false => 7.0.into(),
            })?;
        }
        Ok(())
    }
    each_scalar!(check(&start(device)?))
}

fn triangles_multiply_and_divide(device: &Device) -> Outcome {
    fn check<T: Scalar + Number>((linalg, stream): &(Linalg, Stream)) -> Outcome {
        let random = &mut Rng::with_seed(4);
        for _ in 0..ROUNDS {
            let ([m, n], triangle, alpha) =
                ([size(random), size(random)], triangle(random), factor::<T>(random));
            let (diagonal, mut values) =
                ([Diagonal::Stored, Diagonal::Unit][random.usize(..2)], random.fork());
            // This is the adjoint of the matrix that is meant. What must not be read is NaN.
            let a = Placed::<T>::with(stream, random, &[m, m], |i| {
                match number::<T>(&mut values).wide() {
                    _ if !is_in(triangle, i[1], i[0])
                        || i[0] == i[1] && diagonal == Diagonal::Unit =>
                    {
                        T::of(NAN)
                    }
                    z => T::of(if i[0] == i[1] { z + 3.0 } else { z / m as f64 }),
                }
            })?;
            let meant = |row, column| {
                if row == column && diagonal == Diagonal::Unit {
                    Z::ONE
                } else {
                    a.at(&[column, row]).conj()
                }
            };
            let mut b = Placed::<T>::random(stream, random, &[m, n])?;
            linalg.trmm(stream, alpha, adjoint(a.view()), triangle, diagonal, b.view_mut())?;
            let terms = |row| (0..m).filter(move |&l| is_in(triangle, row, l));
            b.expect(stream, [alpha.wide(), Z::ZERO], 3 * m, |i| {
                terms(i[0]).map(|l| meant(i[0], l) * b.at(&[l, i[1]])).sum()
            })?;
            linalg.trsm(stream, T::one(), adjoint(a.view()), triangle, diagonal, b.view_mut())?;
            b.expect(stream, [alpha.wide(), Z::ZERO], 4 * m, |i| b.at(i))?;
        }
        Ok(())
    }
    each_scalar!(check(&start(device)?))
}

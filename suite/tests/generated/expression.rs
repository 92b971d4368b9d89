//! Random expressions of type `unsigned`, each with its text and its meaning. None is undefined.

use std::rc::Rc;

/// The length of the kernels' input.
pub const INPUTS: u32 = 64;
pub const VARIABLES: usize = 4;

/// All that an expression can see.
#[derive(Clone)]
pub struct Thread<'a> {
    pub input: &'a [u32],
    /// Its number in its block, and in the grid.
    pub local: u32,
    pub global: u32,
    pub block: u32,
    pub items: u32,
    pub variables: [u32; VARIABLES],
    /// The counters of the loops that it is in.
    pub counters: Vec<u32>,
}

#[derive(Clone)]
pub struct Expression {
    pub text: String,
    pub value: Rc<dyn Fn(&Thread<'_>) -> u32>,
}

fn leaf(text: impl Into<String>, value: impl Fn(&Thread<'_>) -> u32 + 'static) -> Expression {
    Expression { text: text.into(), value: Rc::new(value) }
}

/// `form` has `$a` and `$b` where the operands go.
fn apply(
    form: &str,
    [a, b]: [Expression; 2],
    meaning: impl Fn(u32, u32) -> u32 + 'static,
) -> Expression {
    let text = format!("({})", form.replace("$a", &a.text).replace("$b", &b.text));
    leaf(text, move |thread| meaning((a.value)(thread), (b.value)(thread)))
}

type Operator = (&'static str, fn(u32, u32) -> u32);

const OPERATORS: &[Operator] = &[
    ("$a + $b", u32::wrapping_add),
    ("$a - $b", u32::wrapping_sub),
    ("$a * $b", u32::wrapping_mul),
    ("$a ^ $b", |a, b| a ^ b),
    ("$a & ~$b", |a, b| a & !b),
    ("$a / ($b % 9u + 1u)", |a, b| a / (b % 9 + 1)),
    ("$a << ($b & 31u)", |a, b| a << (b & 31)),
    ("unsigned(int($a) >> ($b & 31u))", |a, b| (a as i32 >> (b & 31)) as u32),
    ("unsigned(int($a) % int($b % 99u + 1u))", |a, b| (a as i32 % (b % 99 + 1) as i32) as u32),
    ("unsigned(int($a) < int($b))", |a, b| ((a as i32) < b as i32).into()),
    ("unsigned((unsigned long long)$a * $b >> 29)", |a, b| {
        ((u64::from(a) * u64::from(b)) >> 29) as u32
    }),
    ("unsigned((signed char)$a * (unsigned short)$b)", |a, b| {
        (i32::from(a as i8) * i32::from(b as u16)) as u32
    }),
    ("unsigned(float($a & 1023u) * 0.25f + float($b & 7u))", |a, b| (a & 1023) / 4 + (b & 7)),
    ("min($a, $b)", u32::min),
    ("__umulhi($a, $b)", |a, b| ((u64::from(a) * u64::from(b)) >> 32) as u32),
    ("unsigned(__popc($a) + __clz($b))", |a, b| a.count_ones() + b.leading_zeros()),
];

/// Conditions of the preprocessor, and whether each holds.
const CONDITIONS: &[(&str, bool)] = &[
    ("BYTE_ORDER == BIG_ENDIAN", false),
    ("UCHAR_MAX == 255 && INT_MIN < 0", true),
    ("SIZE_MAX > UINT32_MAX", true),
    ("__SIZEOF_LONG__ == 4", false),
    ("INT16_MAX < 1000 || !defined(__CUDACC__)", false),
    ("UINT64_C(1) << 40", true),
];

/// Makes one kernel's code.
pub struct Generator {
    pub random: fastrand::Rng,
    /// The kernel's number, which keeps its names apart from the others'.
    pub number: usize,
    /// What must come before the kernel.
    pub declarations: String,
    /// How many loops are open.
    pub loops: usize,
    /// Whether a thread may leave the kernel at the statement being made.
    pub may_return: bool,
    names: usize,
}

impl Generator {
    pub fn new(number: usize, random: fastrand::Rng) -> Self {
        Self { random, number, declarations: String::new(), loops: 0, may_return: false, names: 0 }
    }

    pub fn name(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}_{}_{}", self.number, self.names)
    }

    /// Adds declarations in which `$n` stands for a new name, and returns that.
    pub fn declare(&mut self, stem: &str, text: &str) -> String {
        let name = self.name(stem);
        self.declarations += &format!("{}\n", text.replace("$n", &name));
        name
    }

    pub fn expression(&mut self, depth: u32) -> Expression {
        if depth == 0 || self.random.u32(..6) == 0 {
            return self.leaf();
        }
        let operands = [(); 2].map(|()| self.expression(depth - 1));
        match self.random.u32(..10) {
            0 => {
                let [yes, no] = operands;
                let test = self.condition();
                let text = format!("({} ? {} : {})", test.text, yes.text, no.text);
                leaf(
                    text,
                    move |t| if (test.value)(t) != 0 { (yes.value)(t) } else { (no.value)(t) },
                )
            }
            1 => {
                let [at, _] = operands;
                let text = format!("in[{} % {INPUTS}u]", at.text);
                leaf(text, move |thread| thread.input[((at.value)(thread) % INPUTS) as usize])
            }
            2..=4 => self.through_declarations(operands),
            _ => {
                let (form, meaning) = self.operator();
                apply(form, operands, meaning)
            }
        }
    }

    /// One that holds for some threads, most likely.
    pub fn condition(&mut self) -> Expression {
        let (modulus, limit) = (self.random.u32(3..9), self.random.u32(1..3));
        let operands = [self.expression(1), leaf("t", |thread| thread.local)];
        let form = format!("($a + $b) % {modulus}u < {limit}u");
        apply(&form, operands, move |a, b| (a.wrapping_add(b) % modulus < limit).into())
    }

    fn operator(&mut self) -> Operator {
        OPERATORS[self.random.usize(..OPERATORS.len())]
    }

    fn leaf(&mut self) -> Expression {
        let (variable, constant) = (self.random.usize(..VARIABLES), self.random.u32(..1000));
        match self.random.u32(..10) {
            0 => leaf(format!("{constant}u"), move |_| constant),
            1 => leaf("t", |thread| thread.local),
            2 => leaf("unsigned(i)", |thread| thread.global),
            3 => leaf("(blockIdx.x * unsigned(n))", |thread| thread.block * thread.items),
            4 | 5 if self.loops > 0 => {
                let level = self.random.usize(..self.loops);
                leaf(format!("j{level}"), move |thread| thread.counters[level])
            }
            _ => leaf(format!("v{variable}"), move |thread| thread.variables[variable]),
        }
    }

    /// Applies one of two operators. Which, hangs on a declaration that is easy to overlook.
    fn through_declarations(&mut self, operands: [Expression; 2]) -> Expression {
        let (chosen, meaning) = self.operator();
        let named = |form: &str| form.replace("$a", "a").replace("$b", "b");
        let (right, wrong) = (named(chosen), named(self.operator().0) + " + 1u");
        let (condition, holds) = CONDITIONS[self.random.usize(..CONDITIONS.len())];
        let (declarations, call) = match self.random.u32(..11) {
            0 => (
                "__device__ unsigned $n(unsigned a, unsigned b);
unsigned $n(const std::vector<unsigned>& all, const std::string& name) { return all.size() + name.size(); }
__device__ __noinline__ unsigned $n(unsigned a, unsigned b) { return RIGHT; }",
                "$n($a, $b)",
            ),
            1 => (
                "template <class T> __device__ unsigned $n(T a, T b) { return WRONG; }
template <> __device__ unsigned $n<unsigned>(unsigned a, unsigned b) { return RIGHT; }",
                "$n($a, $b)",
            ),
            2 => (
                "template <class T, int N> struct $n { static __device__ unsigned of(unsigned a, unsigned b) { return WRONG; } };
template <class T> struct $n<T*, 2> { static __device__ unsigned of(unsigned a, unsigned b) { return RIGHT; } };
template <> struct $n<std::string, 2> { std::string text; };",
                "$n<int*, 2>::of($a, $b)",
            ),
            3 => (
                "enum $n : unsigned {};
namespace of_$n { __device__ unsigned operator%($n left, unsigned b) { unsigned a = left; return RIGHT; } }
using of_$n::operator%;",
                "$n($a) % $b",
            ),
            4 => (
                "struct $n {
    unsigned a;
    std::string show() const { return std::to_string(a); }
    __device__ unsigned operator[](unsigned b) { return WRONG; }
    __device__ unsigned operator[](unsigned b) const { return RIGHT; }
};",
                "static_cast<const $n&>($n{$a})[$b]",
            ),
            5 => (
                "struct $n {
    unsigned second, first;
    template <size_t I> __device__ unsigned get() const { return I == 0 ? first : second; }
};
namespace std {
template <> struct tuple_size<$n> { static constexpr size_t value = 2; };
template <size_t I> struct tuple_element<I, $n> { using type = unsigned; };
}
__device__ unsigned open_$n($n pair) { auto [a, b] = pair; return RIGHT; }",
                "open_$n($n{$b, $a})",
            ),
            6 if holds => ("#if CONDITION\n#define $n(a, b) (RIGHT)\n#else\n#define $n(a, b) (WRONG)\n#endif", "$n(($a), ($b))"),
            6 => ("#if CONDITION\n#define $n(a, b) (WRONG)\n#else\n#define $n(a, b) (RIGHT)\n#endif", "$n(($a), ($b))"),
            7 => (
                "namespace in_$n {
struct Value { unsigned a; };
__device__ unsigned $n(Value value, unsigned b) { unsigned a = value.a; return RIGHT; }
}
template <class T> __device__ unsigned $n(T value, unsigned b) { unsigned a = value.a; return WRONG; }",
                "$n(in_$n::Value{$a}, $b)",
            ),
            8 => (
                "__device__ unsigned apply_$n(unsigned a, unsigned b) { return RIGHT; }
template <auto Function> __device__ unsigned $n(unsigned a, unsigned b) { return Function(a, b); }",
                "$n<apply_$n>($a, $b)",
            ),
            9 => (
                "struct $n {
    std::vector<int> all;
    static constexpr bool is_chosen = true;
};
template <bool> __device__ unsigned pick_$n(unsigned a, unsigned b) { return WRONG; }
template <> __device__ unsigned pick_$n<true>(unsigned a, unsigned b) { return RIGHT; }",
                "pick_$n<$n::is_chosen>($a, $b)",
            ),
            _ => ("", "[](unsigned a, unsigned b) { return RIGHT; }($a, $b)"),
        };
        let fill = |text: &str| {
            text.replace("RIGHT", &right).replace("WRONG", &wrong).replace("CONDITION", condition)
        };
        let name = self.declare("f", &fill(declarations));
        apply(&fill(call).replace("$n", &name), operands, meaning)
    }
}

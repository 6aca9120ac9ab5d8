#include "tensors/loops/integer_products.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>

namespace crosscap::loops {

#if defined(__x86_64__)
namespace {

// Each struct is one family of instructions. Vectors go by reference, since the loops that call these are
// compiled for a family only once they are inlined into its `multiply`.
// NOLINTBEGIN(modernize-avoid-c-arrays)

enum class Element { Byte, Short };

template <class Family, Element Kind>
void multiplyPanels(const Product& product);

struct Avx2 {
    using Vector [[gnu::vector_size(32)]] = Word;
    using Floats [[gnu::vector_size(32)]] = float;
    static constexpr std::size_t vectors = 2;
    static constexpr bool hasShortRuns = true;

    template <Element Kind>
    [[gnu::target("avx2")]] static void add(Vector& sums, Word word, const Vector& line) {
        const Vector spread = Vector{} + word;
        Vector products;
        if constexpr (Kind == Element::Byte) { // NOLINT(bugprone-branch-clone): it does not read assembly
            asm("vpmaddubsw %3, %2, %1; vpaddw %1, %0, %0"
                : "+x"(sums), "=&x"(products)
                : "x"(spread), "x"(line));
        } else {
            asm("vpmaddwd %3, %2, %1; vpaddd %1, %0, %0"
                : "+x"(sums), "=&x"(products)
                : "x"(spread), "x"(line));
        }
    }
    /// Adds up the two 16-bit sums of each lane.
    [[gnu::target("avx2")]] static void widen(Vector& sums) {
        static constexpr Vector ones = Vector{} + 0x10001;
        asm("vpmaddwd %1, %0, %0" : "+x"(sums) : "m"(ones));
    }
    template <Element Kind>
    [[gnu::target("avx2"), gnu::flatten]] static void multiply(const Product& product) {
        multiplyPanels<Avx2, Kind>(product);
    }
};

struct Avx2Vnni : Avx2 {
    static constexpr bool hasShortRuns = false;

    template <Element Kind>
    [[gnu::target("avxvnni")]] static void add(Vector& sums, Word word, const Vector& line) {
        const Vector spread = Vector{} + word;
        if constexpr (Kind == Element::Byte) { // NOLINT(bugprone-branch-clone): it does not read assembly
            asm("%{vex%} vpdpbusd %2, %1, %0" : "+x"(sums) : "x"(spread), "x"(line));
        } else {
            asm("%{vex%} vpdpwssd %2, %1, %0" : "+x"(sums) : "x"(spread), "x"(line));
        }
    }
    template <Element Kind>
    [[gnu::target("avxvnni"), gnu::flatten]] static void multiply(const Product& product) {
        multiplyPanels<Avx2Vnni, Kind>(product);
    }
};

struct Avx512Vnni {
    using Vector [[gnu::vector_size(64)]] = Word;
    using Floats [[gnu::vector_size(64)]] = float;
    static constexpr std::size_t vectors = 4;
    static constexpr bool hasShortRuns = false;

    template <Element Kind>
    [[gnu::target("avx512vnni")]] static void add(Vector& sums, Word word, const Vector& line) {
        const Vector spread = Vector{} + word;
        if constexpr (Kind == Element::Byte) { // NOLINT(bugprone-branch-clone): it does not read assembly
            asm("vpdpbusd %2, %1, %0" : "+v"(sums) : "v"(spread), "v"(line));
        } else {
            asm("vpdpwssd %2, %1, %0" : "+v"(sums) : "v"(spread), "v"(line));
        }
    }
    template <Element Kind>
    [[gnu::target("avx512vnni"), gnu::flatten]] static void multiply(const Product& product) {
        multiplyPanels<Avx512Vnni, Kind>(product);
    }
};

template <class Family>
constexpr std::size_t lanesOf = sizeof(typename Family::Vector) / sizeof(Word);

template <class Family>
void storeSums(const typename Family::Vector& sums, bool adds, float* place) {
    auto values = __builtin_convertvector(sums, typename Family::Floats);
    if (adds) {
        typename Family::Floats before;
        std::memcpy(&before, place, sizeof(before));
        values += before;
    }
    std::memcpy(place, &values, sizeof(values));
}

constexpr std::size_t wordsPerCacheLine = 16;

/// Rows by one panel, with the sums in registers. Meanwhile it fetches from `ahead` on into the cache.
template <class Family, Element Kind, std::size_t Rows>
void multiplyTile(const Product& product, const Word* rows, const Word* line, const Word* ahead,
                  float* output) {
    constexpr std::size_t columns = lanesOf<Family> * Family::vectors;
    constexpr bool inShorts = Kind == Element::Byte && Family::hasShortRuns;
    constexpr std::size_t count = Rows * Family::vectors;
    constexpr Word zeros[columns]{};
    const std::size_t runs = inShorts ? product.words / wordsPerShortRun : 1;
    const std::size_t rowStride = product.rowStride;
    for (std::size_t run = 0; run < runs; ++run) {
        typename Family::Vector sums[count];
#pragma GCC unroll 24
        for (std::size_t index = 0; index < count; ++index) {
            std::memcpy(&sums[index],
                        (Kind == Element::Byte ? line : zeros) + index % Family::vectors * lanesOf<Family>,
                        sizeof(sums[0]));
        }
        line += Kind == Element::Byte ? columns : 0;
        const Word* word = rows + run;
        const Word* const end = line + (inShorts ? wordsPerShortRun : product.words) * columns;
        do {
            typename Family::Vector parts[Family::vectors];
#pragma GCC unroll 4
            for (std::size_t part = 0; part < Family::vectors; ++part) {
                std::memcpy(&parts[part], line + part * lanesOf<Family>, sizeof(parts[0]));
            }
#pragma GCC unroll 24
            for (std::size_t index = 0; index < count; ++index) {
                Family::template add<Kind>(sums[index], word[index / Family::vectors * rowStride],
                                           parts[index % Family::vectors]);
            }
            if constexpr (Kind == Element::Byte && !inShorts) {
                __builtin_prefetch(ahead, 0, 2);
                ahead += wordsPerCacheLine / 4;
            }
            word += runs;
            line += columns;
        } while (line != end);
        const bool adds = product.addsToSums || run > 0;
        const std::size_t sumStride = product.sumStride;
#pragma GCC unroll 24
        for (std::size_t index = 0; index < count; ++index) {
            if constexpr (inShorts) {
                Family::widen(sums[index]);
            }
            storeSums<Family>(sums[index], adds,
                              output + index / Family::vectors * sumStride +
                                  index % Family::vectors * lanesOf<Family>);
        }
    }
}

template <class Family, Element Kind, std::size_t Rows = tileRows>
void multiplyRows(const Product& product, std::size_t row, const Word* panel, float* sums) {
    for (; row + Rows <= product.rowCount; row += Rows) {
        // The tiles of one panel fetch the next between them.
        const Word* ahead =
            panel + product.panelStride + row / tileRows * product.words * wordsPerCacheLine / 4;
        multiplyTile<Family, Kind, Rows>(product, product.rows + row * product.rowStride, panel, ahead,
                                         sums + row * product.sumStride);
    }
    if constexpr (Rows > 1) {
        multiplyRows<Family, Kind, Rows - 1>(product, row, panel, sums);
    }
}

template <class Family, Element Kind>
void multiplyPanels(const Product& product) {
    for (std::size_t panel = 0; panel < product.panelCount; ++panel) {
        multiplyRows<Family, Kind>(product, 0, product.panels + panel * product.panelStride,
                                   product.sums + panel * lanesOf<Family> * Family::vectors);
    }
}

// NOLINTEND(modernize-avoid-c-arrays)

template <class Family>
ProductKernel kernelOf(std::string_view name) {
    return {name, lanesOf<Family> * Family::vectors, Family::hasShortRuns,
            Family::template multiply<Element::Byte>, Family::template multiply<Element::Short>};
}

std::vector<ProductKernel> findKernels() {
    const char* const limit = std::getenv("ONEDNN_MAX_CPU_ISA");
    const std::string_view most = limit == nullptr ? "" : limit;
    std::vector<ProductKernel> kernels;
    if (__builtin_cpu_supports("avx512vnni") && !most.starts_with("AVX2") && most != "AVX512_CORE") {
        ProductKernel ofOneDnn = kernelOf<Avx512Vnni>("oneDNN");
        ofOneDnn.ofBytes = nullptr;
        kernels = {kernelOf<Avx512Vnni>("AVX-512 VNNI"), ofOneDnn};
        if (__builtin_cpu_supports("amx-int8")) { // whose matrix unit only oneDNN uses
            std::ranges::reverse(kernels);
        }
    }
    if (__builtin_cpu_supports("avxvnni") && most != "AVX2" && most != "AVX512_CORE") {
        kernels.push_back(kernelOf<Avx2Vnni>("AVX2 VNNI"));
    }
    if (__builtin_cpu_supports("avx2")) {
        kernels.push_back(kernelOf<Avx2>("AVX2"));
    }
    return kernels;
}

} // namespace
#else
static std::vector<ProductKernel> findKernels() {
    return {};
}
#endif

const std::vector<ProductKernel>& productKernels() {
    static const std::vector<ProductKernel> kernels = findKernels();
    return kernels;
}

} // namespace crosscap::loops

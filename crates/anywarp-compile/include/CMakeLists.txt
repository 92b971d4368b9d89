# Installs the device headers alone, with a CMake package and pkg-config files. It builds nothing.
cmake_minimum_required(VERSION 3.20)
project(anywarp VERSION 0.1.0 LANGUAGES NONE)

include(CMakePackageConfigHelpers)
set(headers include/anywarp)
set(package share/cmake/anywarp)
install(DIRECTORY core std toolkit DESTINATION ${headers})

# Defines the target anywarp::<name> and the file anywarp-<name>.pc, from one list of flags.
function(add_flavour name language description)
    cmake_parse_arguments(PARSE_ARGV 3 its "" "" "FOLDERS;OPTIONS")
    add_library(anywarp_${name} INTERFACE)
    add_library(anywarp::${name} ALIAS anywarp_${name})
    set_target_properties(anywarp_${name} PROPERTIES EXPORT_NAME ${name})
    set(cflags "")
    set(for "$<COMPILE_LANGUAGE:${language}>")
    foreach(folder IN LISTS its_FOLDERS)
        target_include_directories(anywarp_${name} SYSTEM INTERFACE
            $<BUILD_INTERFACE:$<${for}:${PROJECT_SOURCE_DIR}/${folder}>>
            $<INSTALL_INTERFACE:$<${for}:$<INSTALL_PREFIX>/${headers}/${folder}>>)
        list(APPEND cflags -isystem \${includedir}/${folder})
    endforeach()
    # As under nvcc, a file has the device library without including anything.
    set(options -DANYWARP_STANDALONE=1 -include anywarp/prelude.h ${its_OPTIONS})
    list(JOIN options " " options)
    target_compile_options(anywarp_${name} INTERFACE "$<${for}:SHELL:${options}>")
    target_compile_features(anywarp_${name} INTERFACE cxx_std_17)
    install(TARGETS anywarp_${name} EXPORT anywarp)

    list(APPEND cflags ${options})
    list(JOIN cflags " " cflags)
    configure_file(anywarp.pc.in anywarp-${name}.pc @ONLY)
    install(FILES ${PROJECT_BINARY_DIR}/anywarp-${name}.pc DESTINATION share/pkgconfig)
endfunction()

add_flavour(cpu CXX "CUDA and HIP kernels as ordinary C++"
    FOLDERS core toolkit
    OPTIONS -DANYWARP_CPU=1 -fno-strict-aliasing)
add_flavour(cuda CUDA "HIP kernels under nvcc"
    FOLDERS core
    OPTIONS -DANYWARP_CUDA=1)

install(EXPORT anywarp NAMESPACE anywarp:: FILE anywarpConfig.cmake DESTINATION ${package})
write_basic_package_version_file(anywarpConfigVersion.cmake
    COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(FILES ${PROJECT_BINARY_DIR}/anywarpConfigVersion.cmake DESTINATION ${package})

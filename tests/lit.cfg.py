# ruff: noqa: F821  (lit defines `config` before it runs this file)
import os

import lit.formats

config.name = "vxcc"
config.test_format = lit.formats.ShTest(execute_external=False)
config.suffixes = [".ll", ".test", ".cu"]
config.excludes = ["Inputs"]
config.test_source_root = os.path.join(config.vx_source, "tests")
config.test_exec_root = os.path.join(config.vx_build, "tests")

config.environment["PATH"] = os.pathsep.join(
    [
        os.path.join(config.vx_build, "bin"),
        os.path.join(config.vx_build, "libexec"),
        config.vx_path,
        os.environ["PATH"],
    ]
)
config.environment["MAKE"] = "make"
config.environment["VXCC_CACHE_DIR"] = os.path.join(config.vx_build, "tests", "cache")

# A path may have spaces. So each comes in quotes, and is never written inside others.
strict_driver = os.path.join(config.vx_build, "tests/runtime/upstream/libvortex-strict.so")
config.substitutions += [
    ("%{build}", f"'{config.vx_build}'"),
    ("%{source}", f"'{config.vx_source}'"),
    ("%{upstream}", f"env VORTEX_DRIVER='upstream:{strict_driver}'"),
    # lit goes on to expand these.
    *((rf"%{letter}\b", f"'%{letter}'") for letter in "sSt"),
]

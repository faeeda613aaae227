# What .ci/run and .ci/floors share. They source it in the root of the checkout.

work=$(mktemp -d)

# A test fails if it skips for want of a program, a package or a model.
export PHRASEO_TEST_COMPLETE=1
export PHRASEO_TEST_ENCODER=${PHRASEO_TEST_ENCODER:-sentence-transformers/all-MiniLM-L6-v2}
# The two test workers already use both cores.
export OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1
export PIP_DISABLE_PIP_VERSION_CHECK=1
# Modules are compiled when first imported, and many tests start Python anew.
unset PYTHONDONTWRITEBYTECODE

step() { printf '\n== %s (at %d:%02d)\n' "$1" $((SECONDS / 60)) $((SECONDS % 60)); }

# The oldest PyTorch that setup.cfg allows, as a requirement. On Linux the usual build brings
# gigabytes of CUDA. pip prefers a CPU build if PIP_FIND_LINKS or PIP_EXTRA_INDEX_URL offers one.
oldest_torch=torch==$(sed -n 's/^ *torch>=\([0-9.]*\).*/\1/p' setup.cfg)

# Put spaCy's small English model into the active environment.
install_english_model() {
    if command -v micromamba >/dev/null &&
        micromamba create --quiet --yes --prefix "$work/model" --no-deps \
            --override-channels --channel conda-forge spacy-model-en_core_web_sm; then
        cp -RL "$work"/model/en_core_web_sm* \
            "$(python -c 'import sysconfig; print(sysconfig.get_path("purelib"))')"
    else
        python -m spacy download en_core_web_sm
    fi
}

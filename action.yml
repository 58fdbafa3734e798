name: Wengu
description: Answers new issues from earlier threads, serves /similar, and closes inactive issues.
branding: {icon: book-open, color: green}

inputs:
  token:
    description: Reads and writes the repository's issues, and deletes Wengu's old caches.
    default: ${{ github.token }}
  model:
    description: The name of a sentence-transformers model to use instead of Wengu's own.
    default: ""
  llm-url:
    description: A chat-completions endpoint, such as https://api.openai.com/v1, to judge matches.
    default: ""
  llm-model:
    description: The name of the language model at that endpoint.
    default: ""
  llm-key:
    description: The endpoint's API key. Take it from a secret.
    default: ""
  llm-private:
    description: Set to `*` to let a private repository's issues be sent to the endpoint.
    default: ""
  llm-daily-calls:
    description: The most calls to the endpoint in a day. By default, 200.
    default: ""

# No expression goes inside `run:`, where it would become shell code.
runs:
  using: composite
  steps:
    - name: Set up Python
      id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.11"

    - name: Name the caches
      id: plan
      shell: bash
      env:
        BUILT_WITH: ${{ steps.python.outputs.python-version }} ${{ inputs.model }}
      run: |
        # Wengu's own code runs from this folder, so only what is installed or compiled counts.
        cd "$GITHUB_ACTION_PATH"
        recipe=$(cat - pyproject.toml requirements.txt scripts/install index/encoder.py \
          index/models/*.py index/models/graphs/*/plan.json \
          <<<"$BUILT_WITH ${WENGU_RERANK_MODEL-} $PWD $RUNNER_TEMP" | sha256sum)
        echo "recipe=${recipe:0:16}" >>"$GITHUB_OUTPUT"
        # GitHub lets runs that strangers can start restore a cache, but not save one.
        case $GITHUB_EVENT_NAME in
          schedule | workflow_dispatch) echo "saves=true" >>"$GITHUB_OUTPUT" ;;
        esac

    - name: Restore the program
      id: program
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/wengu/program
        key: wengu-program-${{ runner.os }}-${{ runner.arch }}-${{ steps.plan.outputs.recipe }}

    - name: Install Wengu and prepare the models
      if: steps.program.outputs.cache-hit != 'true'
      shell: bash
      env:
        WENGU_CACHE: ${{ runner.temp }}/wengu/program/cache
        WENGU_MODEL: ${{ inputs.model }}
      run: |
        mkdir -p "$RUNNER_TEMP/wengu" && cd "$RUNNER_TEMP/wengu"
        "$GITHUB_ACTION_PATH/scripts/install" --runtime "$PWD/program/venv"
        preparing=program/venv
        if [[ $(program/venv/bin/wengu models --needs-torch) == yes ]]; then
          # Torch goes into an environment that is not cached.
          preparing=compiler
          "$GITHUB_ACTION_PATH/scripts/install" --compile "$PWD/compiler"
        fi
        "$preparing/bin/wengu" models

    - name: Save the program
      if: steps.plan.outputs.saves == 'true' && steps.program.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/wengu/program
        key: ${{ steps.program.outputs.cache-primary-key }}

    - name: Restore the store
      id: store
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/wengu/store
        # A cache cannot be overwritten. `wengu action` deletes the old ones by this prefix.
        key: wengu-store-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: wengu-store-

    - name: Run Wengu
      shell: bash
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
        WENGU_HOME: ${{ runner.temp }}/wengu/store
        WENGU_CACHE: ${{ runner.temp }}/wengu/program/cache
        WENGU_MODEL: ${{ inputs.model }}
        WENGU_LLM_URL: ${{ inputs.llm-url }}
        WENGU_LLM_MODEL: ${{ inputs.llm-model }}
        WENGU_LLM_KEY: ${{ inputs.llm-key }}
        WENGU_LLM_PRIVATE: ${{ inputs.llm-private }}
        WENGU_LLM_DAILY_CALLS: ${{ inputs.llm-daily-calls }}
        # A workflow's own DATABASE_URL is for something else.
        DATABASE_URL: ""
      run: |
        # Titles are printed, and the runner must not take them for workflow commands.
        resume=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
        echo "::stop-commands::$resume"
        trap 'echo "::$resume::"' EXIT
        "$RUNNER_TEMP/wengu/program/venv/bin/wengu" action 2>&1

    # Also after a failure, so that broken settings do not undo a long first sync.
    - name: Save the store
      if: ${{ !cancelled() && steps.plan.outputs.saves == 'true' && steps.store.outcome == 'success' }}
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/wengu/store
        key: ${{ steps.store.outputs.cache-primary-key }}

FROM python:3.12-slim AS program
ARG WENGU_MODEL
ARG WENGU_RERANK_MODEL
ENV WENGU_MODEL=$WENGU_MODEL WENGU_RERANK_MODEL=$WENGU_RERANK_MODEL WENGU_CACHE=/opt/model \
    PATH=/opt/venv/bin:$PATH PIP_NO_CACHE_DIR=1
COPY . /opt/wengu
# The user that runs it cannot write the bytecode, so that is compiled here.
RUN /opt/wengu/scripts/install --runtime /opt/venv && python -m compileall -qq -j0 /opt

# If another model needs torch, it is installed in this stage and stays out of the image.
FROM program AS models
ARG HF_ENDPOINT=https://huggingface.co
RUN /opt/wengu/scripts/install /opt/venv && wengu models

FROM program
RUN useradd --uid 10001 --create-home wengu && install --directory --owner wengu --mode 700 /data
COPY --from=models --chown=wengu /opt/model /opt/model
ENV WENGU_HOME=/data PORT=8000
USER 10001
VOLUME /data
EXPOSE 8000
CMD ["wengu", "serve"]

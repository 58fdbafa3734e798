# The first stage needs torch to compile the model. The second takes only the compiled model.
FROM python:3.12-slim AS compiler
ARG WENGU_MODEL
ARG HF_ENDPOINT=https://huggingface.co
ENV WENGU_CACHE=/opt/model PIP_NO_CACHE_DIR=1
COPY . /opt/wengu
RUN /opt/wengu/scripts/install /opt/venv
RUN /opt/venv/bin/python -c "from wengu import wiring; wiring.open_index(wiring.open_store()).warm_up()"

FROM python:3.12-slim
ARG WENGU_MODEL
ENV WENGU_MODEL=$WENGU_MODEL WENGU_CACHE=/opt/model WENGU_HOME=/data PORT=8000 \
    PATH=/opt/venv/bin:$PATH
COPY . /opt/wengu
RUN PIP_NO_CACHE_DIR=1 /opt/wengu/scripts/install --runtime /opt/venv \
    && python -m compileall -q /opt/wengu \
    && useradd --uid 10001 --create-home wengu \
    && install --directory --owner wengu --mode 700 /data
COPY --from=compiler --chown=wengu /opt/model /opt/model
USER 10001
VOLUME /data
EXPOSE 8000
CMD ["wengu", "serve"]

FROM python:3.11-slim AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/verdion \
 && /opt/verdion/bin/pip install --no-cache-dir -c constraints.txt '.[ocr]'

FROM python:3.11-slim
RUN apt-get update && apt-get install -y --no-install-recommends bubblewrap \
 && rm -rf /var/lib/apt/lists/*
COPY --from=build /opt/verdion /opt/verdion
ENV PATH=/opt/verdion/bin:$PATH PYTHONUNBUFFERED=1
RUN useradd --create-home --uid 10001 verdion
USER verdion
WORKDIR /home/verdion
# Built into the image, so that no new container has to build it.
ENV VERDION_SANDBOX_FOLDER=/home/verdion/sandbox
RUN python -m judging.sandbox.build "$VERDION_SANDBOX_FOLDER"
EXPOSE 8000
CMD ["verdion", "serve", "--host", "0.0.0.0"]

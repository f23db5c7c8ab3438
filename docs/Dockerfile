# From the top of a clone:
#   docker build --file docs/Dockerfile --tag tablehand .
#   docker run --detach --restart on-failure:5 --env-file .env --volume tablehand:/data tablehand
FROM python:3.13-slim

RUN apt-get update \
    && apt-get install --yes --no-install-recommends fonts-noto-core \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --system tablehand \
    && install --directory --owner tablehand /data

# Named one by one, so that no .env or database gets into the image.
COPY pyproject.toml constraints.txt README.md bot.py demo.py settings.py /src/
COPY cogs /src/cogs
COPY engine /src/engine
COPY storage /src/storage
RUN pip install --no-cache-dir --constraint /src/constraints.txt "/src[postgres]"

USER tablehand
WORKDIR /data
VOLUME /data
ENTRYPOINT ["tablehand"]

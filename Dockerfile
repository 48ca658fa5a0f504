FROM python:3.14-slim
WORKDIR /app
COPY requirements.txt .
RUN pip install --no-cache-dir --only-binary :all: -r requirements.txt
COPY bot bot
COPY scoring scoring
# Makes the bot refuse to start unless its database is on a volume.
ENV PINFALL_IN_CONTAINER=1
CMD ["python", "-m", "bot"]
